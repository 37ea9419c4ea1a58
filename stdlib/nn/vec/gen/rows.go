package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
)

// Package vec explains these constants, and has each of these kernels in plain Go.
const tiny, varianceFloor, beta1, beta2 = 1e-15, 1e-5, 0.9, 0.999

func reluBackward() {
	k := beginRows("reluBackward", "dy, y", "")
	k.eachRow(func() {
		k.along(func() { store(k.at("dy"), zeroUnlessAbove(k.at("dy"), k.at("y"), k.number(0))) })
	})
}

// gates returns the current vector of each of the row's four gates.
func (k *rowKernel) gates() (i, f, g, o operand.Mem) {
	row := k.row["gates"]
	next := func() operand.Mem {
		row = integer(row)
		asm.ADDQ(k.width, row)
		return at(row).Idx(k.column, 1)
	}
	return k.at("gates"), next(), next(), next()
}

func cell() {
	k := beginRows("cell", "gates, before, c, tanhC, h", "")
	k.eachRow(func() {
		i, f, g, o := k.gates()
		// Short loops let the processor overlap the long chains of several vectors.
		for _, gate := range []operand.Mem{i, f, o} {
			k.along(func() { store(gate, k.sigmoid(gate)) })
		}
		k.along(func() {
			store(k.at("c"), k.flush(mulAdd(store(g, k.tanh(g)), i, mul(f, k.at("before")))))
		})
		k.along(func() { store(k.at("h"), mul(store(k.at("tanhC"), k.tanh(k.at("c"))), o)) })
	})
}

func cellBackward() {
	k := beginRows("cellBackward", "gates, before, dc, tanhC, dh", "")
	one := load(k.number(1))
	sigmoidSlope := func(y value) value { return mul(y, sub(one, y)) }
	tanhSlope := func(y value) value { return sub(one, mul(y, y)) }
	k.eachRow(func() {
		di, df, dg, do := k.gates()
		k.along(func() {
			i, f, g, o, t, dh := load(di), load(df), load(dg), load(do), load(k.at("tanhC")), load(k.at("dh"))
			d := k.flush(mulAdd(mul(dh, o), tanhSlope(t), k.at("dc")))
			store(di, k.flush(mul(mul(d, g), sigmoidSlope(i))))
			store(df, k.flush(mul(mul(d, k.at("before")), sigmoidSlope(f))))
			store(dg, k.flush(mul(mul(d, i), tanhSlope(g))))
			store(do, k.flush(mul(mul(dh, t), sigmoidSlope(o))))
			store(k.at("dc"), mul(d, f))
		})
	})
}

func softmax() {
	k := beginRows("softmax", "x", "scale float32")
	scale := mul(broadcast(param("scale")), k.number(math.Log2E))
	k.eachRow(func() {
		x, most := k.at("x"), load(at(k.row["x"]))
		k.along(func() { asm.VMAXPS(x, most, most) })
		most = across(larger, most)
		sum := k.total(func() value { return store(x, k.flush(mul(k.exp2(mul(sub(x, most), scale))))) })
		k.along(func() { store(x, div(x, sum)) })
	})
}

func softmaxBackward() {
	k := beginRows("softmaxBackward", "dp, p", "scale float32")
	scale := broadcast(param("scale"))
	k.eachRow(func() {
		dp, p := k.at("dp"), k.at("p")
		mean := k.total(func() value { return mul(dp, p) })
		k.along(func() { store(dp, k.flush(mul(sub(dp, mean), mul(scale, p)))) })
	})
}

func norm() {
	k := beginRows("norm", "y, a, b, z, scale, gain, bias, ones", "share float32")
	share := broadcast(param("share"))
	k.eachRow(func() {
		z := k.at("z")
		mean := mul(share, k.total(func() value { return store(z, add(k.at("a"), k.at("b"))) }))
		squares := k.total(func() value {
			centred := store(z, mul(sub(z, mean), k.at("ones")))
			return mul(centred, centred)
		})
		scale := store(at(k.row["scale"]), div(k.number(1), sqrt(mulAdd(squares, share, k.number(varianceFloor)))))
		k.along(func() { store(k.at("y"), mulAdd(store(z, mul(scale, z)), k.at("gain"), k.at("bias"))) })
	})
}

func normBackward() {
	k := beginRows("normBackward", "dx, dy, z, scale, gain, ones", "share float32")
	share := broadcast(param("share"))
	k.eachRow(func() {
		dx, dy, z := k.at("dx"), k.at("dy"), k.at("z")
		mean := mul(share, k.total(func() value { return store(dx, mul(dy, k.at("gain"))) }))
		along := mul(share, k.total(func() value { return mul(dx, z) }))
		scale := load(at(k.row["scale"]))
		k.along(func() {
			store(dx, mul(sub(dx, mulAdd(along, z, mean)), mul(scale, k.at("ones"))))
			store(z, mul(z, dy))
		})
	})
}

func adam() {
	k := beginRows("adam", "w, grad, m, v", "rate, epsilon float32")
	rate, epsilon := broadcast(param("rate")), broadcast(param("epsilon"))
	keep1, take1 := load(k.number(beta1)), load(k.number(1-beta1))
	keep2, take2 := load(k.number(beta2)), load(k.number(1-beta2))
	least := load(k.number(tiny * tiny))
	k.eachRow(func() {
		k.along(func() {
			g := k.flush(load(k.at("grad")))
			m := store(k.at("m"), k.flush(mulAdd(take1, g, mul(keep1, k.at("m")))))
			v := store(k.at("v"), larger(least, mulAdd(mul(take2, g), g, mul(keep2, k.at("v")))))
			store(k.at("w"), sub(k.at("w"), div(mul(rate, m), add(sqrt(v), epsilon))))
		})
	})
}
