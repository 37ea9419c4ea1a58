package assist

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strings"

	"github.com/silicus-lab/silicus/kernel/cell"
)

// Cautions returns a sentence for each piece of correct Go that a newcomer almost surely did not mean:
// 1/2 is 0, float64(wins/n) has lost its fraction, and 2^3 is 1.
func Cautions(s *cell.Session, src string) (sentences []string) {
	if !strings.ContainsAny(src, "/^") || !strings.ContainsAny(mask(src), "/^") {
		return nil
	}
	p := &place{Checked: s.Check("", src), session: s, src: src}
	if len(p.Errors) > 0 {
		return nil
	}
	for _, file := range p.Files {
		ast.PreorderStack(file, nil, func(node ast.Node, above []ast.Node) bool {
			if e, ok := node.(*ast.BinaryExpr); ok {
				if sentence := p.caution(e, above); sentence != "" {
					offset, _ := p.Offset(e.OpPos)
					sentences = append(sentences, fmt.Sprintf("line %d: %s", 1+strings.Count(src[:offset], "\n"), sentence))
				}
			}
			return true
		})
	}
	return sentences
}

func (p *place) caution(e *ast.BinaryExpr, above []ast.Node) string {
	switch {
	case e.Op == token.XOR && decimal(e.Y) && p.text(e.Y) != "1" && p.spell(p.typeOf(e)) == "int",
		e.Op == token.XOR && decimal(e.X) && (p.text(e.X) == "2" || p.text(e.X) == "10"):
		return "^ is exclusive or, not a power; for a power, write " + p.power(e.X, e.Y)
	case e.Op != token.QUO:
		return ""
	case decimal(e.X) && decimal(e.Y):
		x, y := constant.MakeFromLiteral(p.text(e.X), token.INT, 0), constant.MakeFromLiteral(p.text(e.Y), token.INT, 0)
		if constant.Sign(constant.BinaryOp(x, token.REM, y)) != 0 {
			return fmt.Sprintf("%s divides whole numbers and gives %s; to keep the fraction, write %s.0/%s", p.text(e), constant.BinaryOp(x, token.QUO_ASSIGN, y), x, y)
		}
	case is(p.typeOf(e), types.IsInteger) && p.Info.Types[e].Value == nil:
		if call, ok := above[len(above)-1].(*ast.CallExpr); ok && p.Info.Types[call.Fun].IsType() && is(p.typeOf(call), types.IsFloat) {
			return fmt.Sprintf("%s drops the fraction before it becomes %s; write %s / %s", p.text(e), p.article(p.typeOf(call)), p.asFloat(e.X), p.asFloat(e.Y))
		}
	}
	return ""
}

// decimal reports whether e is a whole number in ordinary digits.
func decimal(e ast.Expr) bool {
	literal, ok := e.(*ast.BasicLit)
	return ok && literal.Kind == token.INT && literal.Value[0] != '0'
}
