package cell

import (
	"go/ast"
	"go/token"
	"go/types"
	"strconv"
	"strings"

	"github.com/silicus-lab/silicus/kernel/library"
)

// wordUses holds the identifiers that reach a word although something else has its name: a call
// after `ccei := ccei(d)`, or the type in []persona{persona("price")}. While the cell is checked,
// they go by hidden names.
type wordUses map[*ast.Ident]types.Object

// plainWord returns what a word's name means where nothing shadows it, or nil.
func (d *draft) plainWord(name string) types.Object {
	if f := d.functionWord(name); f != nil {
		return f
	}
	if t := d.typeWord(name); t != nil {
		return types.NewTypeName(token.NoPos, t.Pkg(), name, t.Type())
	}
	return nil
}

func (d *draft) functionWord(name string) types.Object {
	if f, ok := d.lib.Words().Scope().Lookup(name).(*types.Func); ok {
		return f
	}
	return nil
}

func (d *draft) typeWord(name string) types.Object {
	return d.lib.Words().Scope().Lookup(library.TypeWord(name))
}

// findWords adds what the last check showed to be words, and reports whether there were any.
func (d *draft) findWords(words wordUses, outer *types.Scope, problems []types.Error) bool {
	wantsType := map[token.Pos]bool{}
	for _, p := range problems {
		if strings.Contains(p.Msg, "is not a type") {
			wantsType[p.Pos] = true
		}
	}
	known := len(words)
	d.inspect(func(node ast.Node) {
		switch node := node.(type) {
		case *ast.CallExpr:
			id, ok := ast.Unparen(node.Fun).(*ast.Ident)
			if !ok {
				return
			}
			if word := d.functionWord(id.Name); word != nil && cannotBeCalled(d.info.Uses[id]) {
				words[id], id.Name = word, hidden+id.Name
				outer.Insert(types.NewFunc(token.NoPos, word.Pkg(), id.Name, word.Type().(*types.Signature)))
			}
			if id.Name == "new" && len(node.Args) == 1 {
				if arg, ok := node.Args[0].(*ast.Ident); ok && d.info.Uses[arg] == d.functionWord(arg.Name) {
					wantsType[arg.Pos()] = true
				}
			}
		case *ast.Ident:
			if !wantsType[node.Pos()] {
				return
			}
			if word := d.typeWord(node.Name); word != nil {
				words[node], node.Name = word, hidden+hidden+node.Name
				outer.Insert(types.NewTypeName(token.NoPos, word.Pkg(), node.Name, word.Type()))
			}
		}
	})
	return len(words) > known
}

func cannotBeCalled(obj types.Object) bool {
	switch obj.(type) {
	case *types.Var, *types.Const:
		switch t := obj.Type().Underlying().(type) {
		case *types.Signature:
			return false
		case *types.Interface:
			_, generic := obj.Type().(*types.TypeParam)
			return !generic
		default:
			return t != types.Typ[types.Invalid]
		}
	}
	return false
}

func (words wordUses) restore(info *types.Info) {
	for id, word := range words {
		id.Name = strings.TrimLeft(id.Name, hidden)
		info.Uses[id] = word
	}
}

// quoteNames turns help(play) into help("play"), and likewise for each word that asks for it.
func (d *draft) quoteNames(node ast.Node) {
	call, ok := node.(*ast.CallExpr)
	if !ok {
		return
	}
	id, ok := call.Fun.(*ast.Ident)
	if !ok || !d.quoting[id.Name] || d.declaresFunction(id.Name) {
		return
	}
	for i, arg := range call.Args {
		name := arg
		if selector, ok := arg.(*ast.SelectorExpr); ok {
			name = selector.X
		}
		if _, ok := name.(*ast.Ident); ok && !call.Ellipsis.IsValid() {
			call.Args[i] = &ast.BasicLit{ValuePos: arg.Pos(), Kind: token.STRING, Value: strconv.Quote(types.ExprString(arg))}
		}
	}
}

// declaresFunction reports whether the user may have given a name to a function of their own.
func (d *draft) declaresFunction(name string) (found bool) {
	d.inspect(func(node ast.Node) {
		switch node := node.(type) {
		case *ast.FuncDecl:
			found = found || node.Recv == nil && node.Name.Name == name
		case *ast.AssignStmt:
			_, literal := node.Rhs[0].(*ast.FuncLit)
			found = found || literal && types.ExprString(node.Lhs[0]) == name
		}
	})
	return found || d.names[name] != nil && !cannotBeCalled(d.names[name])
}
