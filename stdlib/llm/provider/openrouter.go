package provider

import (
	"context"
	"strings"

	"github.com/openai/openai-go/v3"
)

func openRouter() dialect {
	return dialect{
		home: "https://openrouter.ai/api/v1", keys: []string{"OPENROUTER_API_KEY"},
		suffixes: []string{"/chat/completions"}, send: sendOpenRouter, read: readChat,
	}
}

// sendOpenRouter sends no seed: every parameter is required, so one would rule out the upstreams that take none.
func sendOpenRouter(ctx context.Context, c *Client, key string, r Request) error {
	params := chatParams(c, r)
	params.MaxTokens = openai.Int(int64(c.MaxTokens))
	extra := map[string]any{
		"provider": map[string]any{"require_parameters": true},                           // or the temperature may be dropped
		"plugins":  []any{map[string]any{"id": "context-compression", "enabled": false}}, // or the middle may be cut out
	}
	if r.CacheKey != "" && strings.HasPrefix(c.Name, "anthropic/") {
		extra["cache_control"] = map[string]any{"type": "ephemeral"}
	}
	params.SetExtraFields(extra)
	return sendChat(ctx, c, key, params)
}
