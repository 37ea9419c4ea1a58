package provider

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/sjson"
)

const (
	timeout     = 10 * time.Minute // for one call
	maxResponse = 64 << 20
	// MaxParallel is the most calls that can be in flight to one model.
	MaxParallel = 1024
)

// An Exchange is a call as it went over the wire. It holds no key.
type Exchange struct {
	URL               string
	Request, Response []byte // the bodies

	client   *Client
	messages []Message
	key      string
	status   int
	header   http.Header
}

type exchangeKey struct{}

var transport = sync.OnceValue(func() http.RoundTripper {
	return &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: 15 * time.Second}).DialContext,
		ForceAttemptHTTP2:   true,
		HTTP2:               &http.HTTP2Config{SendPingTimeout: time.Minute},
		TLSHandshakeTimeout: 15 * time.Second,
		MaxIdleConnsPerHost: MaxParallel,
		IdleConnTimeout:     time.Minute,
		WriteBufferSize:     32 << 10,
	}
})

// tapped is the client that the SDKs are given.
func tapped() *http.Client { return &http.Client{Transport: tap{}} }

// A tap sends what an SDK has built and signed, and records both bodies in the context's exchange.
// The SDK gets an empty success, so it never retries or follows a redirect with the key, and
// what counts as the reply is read from the very bytes that are stored.
type tap struct{}

func (tap) RoundTrip(built *http.Request) (*http.Response, error) {
	x := built.Context().Value(exchangeKey{}).(*Exchange)
	body, err := readAll(built.Body, built.ContentLength)
	if err != nil {
		return nil, err
	}
	if body, err = withParameters(withMessages(body, x.messages), x.client.Parameters); err != nil {
		return nil, err
	}
	address := *built.URL
	address.RawQuery = x.client.endpoint.RawQuery
	request, err := http.NewRequestWithContext(built.Context(), built.Method, address.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = built.Header.Clone()
	if x.key == "" {
		request.Header.Del(geminiKeyHeader)
	} else if request.Header.Get(geminiKeyHeader) != "" {
		request.Header.Set(geminiKeyHeader, x.key)
	}
	x.URL, x.Request = address.String(), body
	response, err := transport().RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if body, err = readAll(response.Body, response.ContentLength); err != nil {
		return nil, err
	}
	x.Response, x.status, x.header = x.withoutKey(body), response.StatusCode, response.Header
	return &http.Response{
		StatusCode: http.StatusOK, Request: built,
		Header: http.Header{"Content-Type": {"application/json"}}, Body: io.NopCloser(strings.NewReader("{}")),
	}, nil
}

func readAll(body io.ReadCloser, size int64) ([]byte, error) {
	defer body.Close()
	buffer := bytes.NewBuffer(make([]byte, 0, min(max(size, 0), maxResponse)+bytes.MinRead))
	_, err := buffer.ReadFrom(http.MaxBytesReader(nil, body, maxResponse))
	return buffer.Bytes(), err
}

// withoutKey blanks out a key that a server has repeated. Shorter keys are
// dummies such as "none" or "ollama", and blanking them out would damage replies.
func (x *Exchange) withoutKey(text []byte) []byte {
	const shortestSecret = 8
	if len(x.key) < shortestSecret || !bytes.Contains(text, []byte(x.key)) {
		return text
	}
	return bytes.ReplaceAll(text, []byte(x.key), []byte("[key]"))
}

// withMessages fills in a request's empty list of messages. OpenAI's SDK would scan each
// message five times over, which took as long as all the rest of a call.
func withMessages(body []byte, messages []Message) []byte {
	const field = `"messages":`
	before, after, empty := bytes.Cut(body, []byte(field+"[]"))
	if !empty {
		return body
	}
	list, _ := json.Marshal(messages) // only strings
	return slices.Concat(before, []byte(field), list, after)
}

func withParameters(body []byte, parameters map[string]any) (_ []byte, err error) {
	for _, path := range slices.Sorted(maps.Keys(parameters)) {
		if value := parameters[path]; value == nil {
			body, err = sjson.DeleteBytes(body, path)
		} else {
			body, err = sjson.SetBytes(body, path, value)
		}
		if err != nil {
			return nil, fmt.Errorf("the parameter %q cannot be sent: %w", path, err)
		}
	}
	return body, nil
}

// checkParameters refuses the fields on which the record, the budget and the independence of subjects rest.
func checkParameters(parameters map[string]any) error {
	for path, value := range parameters {
		if path == "" || strings.ContainsAny(path, `*?#@|\: `) {
			return fmt.Errorf(`%q is not the name of a parameter, such as "top_p" or "options.top_k"`, path)
		}
		var remedy string
		switch strings.TrimPrefix(strings.TrimPrefix(path, "options."), "generationConfig.") {
		case "temperature":
			remedy = "use temperature(...)"
		case "max_tokens", "max_completion_tokens", "maxOutputTokens", "num_predict", "n_predict":
			remedy = "use maxTokens(...)"
		case "seed":
			if value != nil {
				remedy = "one seed for all calls would clone the subjects; give play the option seed(...)"
			}
		case "options", "generationConfig":
			remedy = fmt.Sprintf("set its fields one by one, as in %q", path+".name")
		case "model", "messages", "contents", "system", "systemInstruction", "stream", "n", "candidateCount", "truncate", "shift":
			remedy = "Silicus sets it"
		}
		if remedy != "" {
			return fmt.Errorf("%q cannot be a parameter: %s", path, remedy)
		}
	}
	_, err := withParameters([]byte("{}"), parameters)
	return err
}
