package provider

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/tidwall/gjson"
)

const ollamaContext = 16384 // tokens; Ollama's own default cannot hold a game

func ollama() dialect {
	return dialect{home: ollamaHost(), suffixes: []string{"/chat", "/api", "/v1"}, send: sendOllama, read: readOllama}
}

// ollamaHost reads OLLAMA_HOST, in which the scheme and the port are optional.
func ollamaHost() string {
	host := strings.TrimSpace(os.Getenv("OLLAMA_HOST"))
	if strings.Contains(host, "://") {
		return host
	}
	u := url.URL{Host: host}
	if name := u.Hostname(); name != "" && name != "0.0.0.0" {
		return "http://" + net.JoinHostPort(name, cmp.Or(u.Port(), "11434"))
	}
	return "http://localhost:" + cmp.Or(u.Port(), "11434")
}

// sendOllama uses the native API, because only that can keep Ollama from dropping the oldest messages unannounced.
func sendOllama(ctx context.Context, c *Client, key string, r Request) error {
	options := map[string]any{"num_ctx": ollamaContext, "num_predict": c.MaxTokens, "seed": r.Seed}
	if c.Temperature != nil {
		options["temperature"] = *c.Temperature
	}
	fields := map[string]any{"model": c.Name, "messages": r.Messages, "options": options, "stream": false, "truncate": false, "shift": false}
	if r.Probabilities {
		fields["logprobs"], fields["top_logprobs"] = true, alternatives
	}
	body, err := json.Marshal(fields)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.base()+"api/chat", bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	if key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
	}
	_, err = tap{}.RoundTrip(request)
	return err
}

func readOllama(body gjson.Result) (Reply, error) {
	message := body.Get("message")
	if !message.IsObject() || !body.Get("done").Bool() {
		return Reply{}, errors.New("it has no finished message")
	}
	return Reply{
		Text: message.Get("content").Str, Reasoning: message.Get("thinking").Str, Version: body.Get("model").Str,
		Stop: stopOf(body.Get("done_reason").Str, []string{"stop", ""}, nil), Steps: readSteps(body.Get("logprobs")),
		Tokens: Tokens{Input: count(body, "prompt_eval_count"), Output: count(body, "eval_count")},
	}, nil
}
