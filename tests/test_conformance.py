"""Jupyter's own test suite for kernels."""

import jupyter_kernel_test


class Silicus(jupyter_kernel_test.KernelTests):
    kernel_name = "silicus"
    language_name = "go"
    file_extension = ".go"
    code_hello_world = 'fmt.Println("hello, world")'
    code_stderr = 'fmt.Fprintln(os.Stderr, "test")'
    completion_samples = [{"text": "middleH", "matches": {"middleHalf"}}]
    complete_code_samples = ["x := 1", "fmt.Println(1)"]
    incomplete_code_samples = ["for {", "play(portfolio(),", "x := `a"]
    invalid_code_samples = ["x := )"]
    code_generate_error = 'panic("boom")'
    code_execute_result = [{"code": "6 * 7", "result": "42"}]
    code_display_data = [{"code": "show(play(portfolio(), subjects(1, da(0, 1))))", "mime": "text/html"}]
    code_history_pattern = "6 *"
    supported_history_operations = ("tail", "range", "search")
    code_inspect_sample = "ccei"
    # The kernel has no pager and no way to clear output.
    test_pager = test_clear_output = None


class Welcome(jupyter_kernel_test.IopubWelcomeTests):
    kernel_name = "silicus"
    support_iopub_welcome = True
