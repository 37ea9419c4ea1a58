package portfolio

import (
	"errors"
	"regexp"
	"strconv"

	"github.com/silicus-lab/silicus/stdlib/lab"
)

func (s *session) Read(reply string) (lab.Answer, error) {
	var answer lab.Answer
	for _, m := range regexp.MustCompile(`([\d.]+) points \w+ asset A and ([\d.]+) points \w+ asset B`).FindAllStringSubmatch(reply, -1) {
		for _, text := range m[1:] {
			v, err := strconv.ParseFloat(text, 64)
			if err != nil {
				return answer, err
			}
			answer.Values = append(answer.Values, v)
		}
	}
	if len(answer.Values) != 2*len(s.view.Budgets) {
		return answer, errors.New("the reply does not state the points for asset A and for asset B")
	}
	return answer, nil
}
