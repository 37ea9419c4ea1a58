package persuasion

import (
	"errors"
	"slices"
	"strings"

	"github.com/silicus-lab/silicus/stdlib/lab"
)

// Read finds the decision in a reply.
func (s *session) Read(reply string) (lab.Answer, error) {
	said := strings.Join(words(lab.WithoutReasoning(reply)), " ")
	if at := slices.Index([]string{"go", "dont go"}, said); at >= 0 {
		return Choose(at == 0), nil
	}
	return lab.Answer{}, errors.New("the reply must be Go or Don't Go")
}
