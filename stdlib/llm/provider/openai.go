package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/tidwall/gjson"

	"github.com/silicus-lab/silicus/stdlib/lab"
)

func openAI() dialect {
	return dialect{
		home: "https://api.openai.com/v1", keys: []string{"OPENAI_API_KEY"}, moved: "OPENAI_BASE_URL",
		suffixes: []string{"/chat/completions"}, send: sendOpenAI, read: readChat,
	}
}

func sendOpenAI(ctx context.Context, c *Client, key string, r Request) error {
	params := chatParams(c, r)
	params.Seed = openai.Int(int64(r.Seed))
	// Other servers may ignore the newer name of the limit, and OpenAI's reasoning models refuse the older.
	if c.AtHome() || Reasons(c.Name) {
		params.MaxCompletionTokens = openai.Int(int64(c.MaxTokens))
	} else {
		params.MaxTokens = openai.Int(int64(c.MaxTokens))
	}
	if c.AtHome() && r.CacheKey != "" {
		params.PromptCacheKey = openai.String(r.CacheKey)
	}
	return sendChat(ctx, c, key, params)
}

// Reasons reports whether a model is of one of OpenAI's families that reason before they answer.
func Reasons(name string) bool {
	if version, ok := strings.CutPrefix(name, "gpt-"); ok {
		return version >= "5" && version < ":"
	}
	return name >= "o1" && name < "o:"
}

// chatParams leaves the messages to the tap.
func chatParams(c *Client, r Request) openai.ChatCompletionNewParams {
	params := openai.ChatCompletionNewParams{Model: c.Name, Messages: []openai.ChatCompletionMessageParamUnion{}}
	if c.Temperature != nil {
		params.Temperature = openai.Float(*c.Temperature)
	}
	if r.Probabilities {
		params.Logprobs, params.TopLogprobs = openai.Bool(true), openai.Int(alternatives)
	}
	return params
}

// sendChat uses the bare service, because the SDK's client would add keys and headers from the environment.
func sendChat(ctx context.Context, c *Client, key string, params openai.ChatCompletionNewParams) error {
	service := openai.ChatCompletionService{Options: []option.RequestOption{
		option.WithBaseURL(c.base()), option.WithHTTPClient(tapped()), option.WithMaxRetries(0), option.WithResponseBodyInto(new(*http.Response)),
	}}
	if key != "" {
		service.Options = append(service.Options, option.WithAPIKey(key))
	}
	_, err := service.New(ctx, params)
	return err
}

func readChat(body gjson.Result) (Reply, error) {
	choice, usage := body.Get("choices.0"), body.Get("usage")
	message, finish := choice.Get("message"), choice.Get("finish_reason").Str
	switch {
	case !message.IsObject():
		return Reply{}, errors.New("it has no choices")
	case finish == "error" || choice.Get("error").IsObject():
		return Reply{}, fmt.Errorf("it ended in an error: %s", choice.Get("error.message").Str)
	}
	reply := Reply{
		Text:      textOf(message.Get("content")),
		Reasoning: cmp.Or(message.Get("reasoning_content").Str, message.Get("reasoning").Str),
		Stop:      stopOf(finish, []string{"stop", "", "eos", "eos_token", "end_turn", "stop_sequence"}, []string{"content_filter"}),
		Version:   body.Get("model").Str,
		Steps:     readSteps(choice.Get("logprobs.content")),
		Dollars:   max(usage.Get("cost").Num, 0),
		Tokens: Tokens{
			Input:  count(usage, "prompt_tokens"),
			Cached: count(usage, "prompt_tokens_details.cached_tokens"), Written: count(usage, "prompt_tokens_details.cache_write_tokens"),
		},
	}
	if usage.Get("is_byok").Bool() { // OpenRouter's cost is then only its fee
		reply.Dollars += max(usage.Get("cost_details.upstream_inference_cost").Num, 0)
	}
	// Some servers count reasoning only in the total.
	reply.Tokens.Output = max(count(usage, "completion_tokens"), count(usage, "total_tokens")-reply.Tokens.Input)
	if refusal := message.Get("refusal").Str; refusal != "" {
		reply.Text, reply.Stop = refusal, Refused
	}
	return reply, nil
}

func readSteps(list gjson.Result) []lab.Token {
	var steps []lab.Token
	for _, step := range list.Array() {
		steps = append(steps, lab.Token{Text: step.Get("token").Str, Top: readChances(step.Get("top_logprobs"), "logprob")})
	}
	return steps
}

func readChances(list gjson.Result, logField string) []lab.Chance {
	var chances []lab.Chance
	for _, top := range list.Array() {
		// Gemini leaves out a log of 0, and llama.cpp writes that of 0 as null.
		if log := top.Get(logField); !log.Exists() || log.Type == gjson.Number {
			chances = append(chances, lab.Chance{Text: top.Get("token").Str, P: math.Exp(min(log.Num, 0))})
		}
	}
	return chances
}
