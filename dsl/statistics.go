package dsl

import (
	"fmt"

	"github.com/silicus-lab/silicus/stdlib/stats"
	"github.com/silicus-lab/silicus/stdlib/table"
)

// twoArms opens the examples that need some data.
const twoArms = `choices := stack(
	arm("Bold", play(portfolio(), subjects(20, da(0, 0.4, noise(5))))),
	arm("Careful", play(portfolio(), subjects(20, da(0.3, 1, noise(5))))))
fits := fitDA(choices)
`

// columnsAndGroups sorts arguments into names of columns and those given with by.
func columnsAndGroups(args []any) (columns, by []string, err error) {
	for _, arg := range args {
		switch arg := arg.(type) {
		case string:
			columns = append(columns, arg)
		case []string:
			columns = append(columns, arg...)
		case Option:
			by = append(by, every[string]([]Option{arg}, "by")...)
		case Table:
			return nil, nil, fmt.Errorf(`it takes one table; join several with stack(arm("A", a), arm("B", b))`)
		default:
			return nil, nil, fmt.Errorf(`after the table come names of columns, in double quotes, and by("column"), not %v`, arg)
		}
	}
	return columns, by, nil
}

// ofColumns is the function of a word that takes any number of columns.
func ofColumns[T any](analyse func(*table.Table, []string, ...string) (T, error)) func(*table.Table, ...any) (T, error) {
	return func(t *table.Table, columns ...any) (result T, err error) {
		names, by, err := columnsAndGroups(columns)
		if err != nil {
			return result, err
		}
		return analyse(t, names, by...)
	}
}

func init() {
	const topic = "Statistics"
	define(word{
		name: "by", topic: topic, params: "column", fn: optionOf[string]("by"),
		doc:     "Groups a summary or a figure by a column, as well as by arm.",
		example: `describe(play(persuasion(), subjects(10, reader())), "went", by("expert"))`,
	}, word{
		name: "describe", topic: topic, params: "t columns", options: "by...", fn: ofColumns(stats.Describe),
		doc: "Gives percentiles, mean, standard deviation and count of the named columns, or of every measure, for each arm. " +
			"Missing values are left out, and estimates that are not identified are included and counted.",
		example: twoArms + `describe(fits, "beta", "rho")`,
	}, word{
		name: "compare", topic: topic, params: "t columns", options: "by...", fn: ofColumns(stats.Compare),
		doc: "Gives the difference in means between each arm and each earlier one, with its 95% interval and p-value. " +
			"Errors are clustered by subject, and arms that hold the same subjects or clients are compared in pairs.",
		example: twoArms + `compare(fits, "beta", "rho")`,
	}, word{
		name: "regress", topic: topic, params: "t y xs", options: "by...",
		fn: func(t *table.Table, y string, xs ...any) (*table.Table, error) {
			return ofColumns(func(t *table.Table, xs []string, by ...string) (*table.Table, error) {
				return stats.Regress(t, y, xs, by...)
			})(t, xs...)
		},
		doc: "Regresses y on the named columns by least squares, for each arm. " +
			"Errors are robust (HC1), and clustered by subject where a subject has several rows.",
		example: twoArms + `regress(choices, "xA", "rA", "rB")`,
	})
}
