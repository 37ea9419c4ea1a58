package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A tile of 6 rows by 2 vectors takes 12 registers for its sums, 2 for a row of b and 1 for a factor from a.
const tileRows = 6

var (
	sums     = [tileRows][2]reg.VecPhysical{{reg.Y0, reg.Y1}, {reg.Y2, reg.Y3}, {reg.Y4, reg.Y5}, {reg.Y6, reg.Y7}, {reg.Y8, reg.Y9}, {reg.Y10, reg.Y11}}
	rowOfB   = [2]reg.VecPhysical{reg.Y12, reg.Y13}
	repeated = reg.Y14 // only ever holds one number in all its lanes
)

// product sets c to max(floor, a·b + add), a panel of columns at a time,
// so that the panel of b stays in the first cache while all of a passes by.
func product() {
	begin("product", "c, a, b, add", "cPanel, aStep, bPanel, addPanel, depth int, floor float32")
	index, cols := integer(operand.U32(0)), integer(param("s.cols"))
	countDown("panel", cols, panelWidth, func() {
		start := func(name string) reg.Register {
			r := integer(param(name + "Panel"))
			asm.IMULQ(index, r)
			asm.ADDQ(param(name+".first"), r)
			return r
		}
		p := panel{c: start("c"), b: start("b"), add: start("add"), a: integer(param("a.first")), rows: integer(param("s.rows"))}
		narrow, done := newLabel("narrow"), newLabel("done")
		asm.CMPQ(cols, operand.U32(lanes))
		asm.JEQ(narrow)
		p.tiles(2, done)
		mark(narrow)
		p.tiles(1, done)
		mark(done)
		asm.ADDQ(operand.U32(1), index)
	})
	end()
}

// A panel is the position in each matrix, and the number of rows that are left.
type panel struct{ c, a, b, add, rows reg.Register }

// tiles covers the rows with tiles that are so many vectors wide.
func (p panel) tiles(vectors int, done operand.LabelRef) {
	var tile [tileRows + 1]operand.LabelRef
	for rows := 1; rows <= tileRows; rows++ {
		tile[rows] = newLabel("tile")
	}
	choose := mark(newLabel("choose"))
	asm.CMPQ(p.rows, operand.U32(tileRows+2))
	asm.JGT(tile[tileRows])
	asm.CMPQ(p.rows, operand.U32(tileRows))
	asm.JGT(tile[4]) // a tile of one or two rows would wait for its own sums
	for rows := 1; rows < tileRows; rows++ {
		asm.CMPQ(p.rows, operand.U32(rows))
		asm.JEQ(tile[rows])
	}
	for rows := tileRows; rows >= 1; rows-- {
		mark(tile[rows])
		p.tile(rows, vectors)
		asm.SUBQ(operand.U32(rows), p.rows)
		asm.JGT(choose)
		asm.JMP(done)
	}
}

func (p panel) tile(rows, vectors int) {
	for _, row := range sums[:rows] {
		for v, sum := range row[:vectors] {
			asm.VMOVUPS(at(p.add).Offset(v*vectorSize), sum)
		}
		asm.ADDQ(param("add.stride"), p.add)
	}

	// An address reaches three rows of a from one register.
	aRow, aStep := integer(param("a.stride")), integer(param("aStep"))
	var thirds []reg.Register
	for i := range rows {
		if i%3 == 0 {
			thirds = append(thirds, integer(p.a))
		}
		asm.ADDQ(aRow, p.a)
	}
	b := integer(p.b)
	countDown("term", integer(param("depth")), 1, func() {
		for v, y := range rowOfB[:vectors] {
			asm.VMOVUPS(at(b).Offset(v*vectorSize), y)
		}
		for i, row := range sums[:rows] {
			factor := at(thirds[i/3])
			if i%3 > 0 {
				factor = factor.Idx(aRow, uint8(i%3))
			}
			asm.VBROADCASTSS(factor, repeated)
			for v, sum := range row[:vectors] {
				asm.VFMADD231PS(rowOfB[v], repeated, sum)
			}
		}
		for _, a := range thirds {
			asm.ADDQ(aStep, a)
		}
		asm.ADDQ(param("b.stride"), b)
	})

	asm.VBROADCASTSS(param("floor"), repeated)
	for _, row := range sums[:rows] {
		for v, sum := range row[:vectors] {
			asm.VMAXPS(sum, repeated, sum) // in this order, NaN stays NaN
			asm.VMOVUPS(sum, at(p.c).Offset(v*vectorSize))
		}
		asm.ADDQ(param("c.stride"), p.c)
	}
}

// transpose turns blocks of 8 by 8, going down each strip of 8 columns of src.
func transpose() {
	begin("transpose", "dst, src", "dstPanel, srcPanel int")
	srcStride, dstStride := integer(param("src.stride")), integer(param("dst.stride"))
	strip, dstRows := newCursor("src"), integer(param("dst.first"))
	countDown("strip", integer(param("s.cols")), lanes, func() {
		src, dst := integer(strip.address), newCursor("dst")
		asm.MOVQ(dstRows, dst.address)
		countDown("block", integer(param("s.rows")), lanes, func() {
			transposeBlock(integer(dst.address), src, dstStride, srcStride)
			dst.advance()
		})
		strip.advance()
		asm.LEAQ(at(dstRows).Idx(dstStride, lanes), dstRows)
	})
	end()
}

// A cursor goes along a row a vector at a time, and so by turns within a panel and to the next.
type cursor struct{ address, step, nextStep reg.Register }

func newCursor(name string) cursor {
	c := cursor{integer(param(name + ".first")), integer(operand.U32(vectorSize)), integer(param(name + "Panel"))}
	asm.SUBQ(c.step, c.nextStep)
	return c
}

func (c cursor) advance() {
	asm.ADDQ(c.step, c.address)
	step := integer(c.step)
	asm.MOVQ(c.nextStep, c.step)
	asm.MOVQ(step, c.nextStep)
}

// transposeBlock leaves src and dst 8 rows further on.
func transposeBlock(dst, src, dstStride, srcStride reg.Register) {
	// Rows i and i+4 share a register, one register for each half of the columns.
	var halves [2][4]reg.VecVirtual
	for i := range lanes {
		for h := range halves {
			from := at(src).Offset(h * vectorSize / 2)
			if i < 4 {
				halves[h][i] = asm.YMM()
				asm.VMOVUPS(from, halves[h][i].AsX())
			} else {
				asm.VINSERTF128(operand.U8(1), from, halves[h][i-4], halves[h][i-4])
			}
		}
		asm.ADDQ(srcStride, src)
	}
	for _, r := range halves {
		for _, interleave := range []func(...operand.Op){asm.VUNPCKLPS, asm.VUNPCKHPS} {
			upper, lower := binary(interleave, r[0], r[1]), binary(interleave, r[2], r[3])
			for _, join := range []func(...operand.Op){asm.VUNPCKLPD, asm.VUNPCKHPD} {
				asm.VMOVUPS(binary(join, upper, lower), at(dst))
				asm.ADDQ(dstStride, dst)
			}
		}
	}
}
