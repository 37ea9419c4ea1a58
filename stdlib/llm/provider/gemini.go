package provider

import (
	"context"
	"errors"
	"sync"

	"github.com/tidwall/gjson"
	"google.golang.org/genai"

	"github.com/silicus-lab/silicus/stdlib/lab"
)

const geminiKeyHeader = "X-Goog-Api-Key"

func gemini() dialect {
	return dialect{
		home: "https://generativelanguage.googleapis.com", keys: []string{"GOOGLE_API_KEY", "GEMINI_API_KEY"}, moved: "GOOGLE_GEMINI_BASE_URL",
		suffixes: []string{"/v1beta", "/v1"}, send: sendGemini, read: readGemini,
	}
}

// geminiClient serves every model, since making one can print a warning. Without a key
// it would take the environment's, so it gets a dummy, which the tap replaces or removes.
var geminiClient = sync.OnceValues(func() (*genai.Client, error) {
	return genai.NewClient(context.Background(), &genai.ClientConfig{APIKey: "none", Backend: genai.BackendGeminiAPI, HTTPClient: tapped()})
})

func sendGemini(ctx context.Context, c *Client, _ string, r Request) error {
	client, err := geminiClient()
	if err != nil {
		return err
	}
	config := &genai.GenerateContentConfig{MaxOutputTokens: int32(c.MaxTokens), Seed: &r.Seed, HTTPOptions: &genai.HTTPOptions{BaseURL: c.base(), APIVersion: "v1beta"}}
	if c.Temperature != nil {
		config.Temperature = new(float32(*c.Temperature))
	}
	if r.Probabilities {
		config.ResponseLogprobs, config.Logprobs = true, new(int32(alternatives))
	}
	system, messages := splitSystem(r.Messages)
	if system != "" {
		config.SystemInstruction = genai.NewContentFromText(system, genai.RoleUser)
	}
	contents := make([]*genai.Content, len(messages))
	for i, m := range messages {
		contents[i] = genai.NewContentFromText(m.Text, genai.RoleUser)
		if m.Role == Assistant {
			contents[i].Role = genai.RoleModel
		}
	}
	_, err = client.Models.GenerateContent(ctx, c.Name, contents, config)
	return err
}

func readGemini(body gjson.Result) (Reply, error) {
	candidate, usage := body.Get("candidates.0"), body.Get("usageMetadata")
	parts := candidate.Get("content.parts")
	reply := Reply{
		Text: textOf(parts), Reasoning: parts.Get("#(thought==true).text").Str, Version: body.Get("modelVersion").Str,
		Stop: stopOf(candidate.Get("finishReason").Str, []string{"STOP"}, []string{"SAFETY", "RECITATION", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII", "MODEL_ARMOR"}),
		Tokens: Tokens{
			Input: count(usage, "promptTokenCount"), Cached: count(usage, "cachedContentTokenCount"),
			Output: count(usage, "candidatesTokenCount") + count(usage, "thoughtsTokenCount"),
		},
	}
	switch {
	case body.Get("promptFeedback.blockReason").Exists():
		reply.Stop = Refused
	case !candidate.Exists():
		return Reply{}, errors.New("it has no candidates")
	}
	tops := candidate.Get("logprobsResult.topCandidates").Array()
	for i, chosen := range candidate.Get("logprobsResult.chosenCandidates").Array() {
		if i < len(tops) {
			reply.Steps = append(reply.Steps, lab.Token{Text: chosen.Get("token").Str, Top: readChances(tops[i].Get("candidates"), "logProbability")})
		}
	}
	return reply, nil
}
