package portfolio

import (
	"github.com/silicus-lab/silicus/stdlib/lab"
	"github.com/silicus-lab/silicus/stdlib/portfolio/internal/reply"
)

func (s *session) Read(text string) (lab.Answer, error) {
	text = lab.WithoutReasoning(text)
	if !s.game.advice {
		split, err := reply.Split(text)
		return lab.Answer{Values: split[:]}, err
	}
	splits, err := reply.Splits(text, len(s.answers))
	var answer lab.Answer
	for _, split := range splits {
		answer.Values = append(answer.Values, split[:]...)
	}
	return answer, err
}
