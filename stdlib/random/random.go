// Package random derives independent random streams from one seed.
//
// A stream depends only on the seed and on what it is for, never on the order
// in which streams are asked for, so results do not depend on scheduling.
package random

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
)

// DefaultSeed is used wherever no seed is given.
const DefaultSeed uint64 = 0

// Derive returns the seed for one purpose, such as ("deck", subject).
// Each part counts by its printed form.
func Derive(seed uint64, purpose ...any) uint64 {
	text := binary.LittleEndian.AppendUint64(nil, seed)
	for _, part := range purpose {
		text = append(fmt.Append(text, part), 0)
	}
	sum := sha256.Sum256(text)
	return binary.LittleEndian.Uint64(sum[:])
}

// Stream returns the generator for one purpose.
func Stream(seed uint64, purpose ...any) *rand.Rand {
	derived := Derive(seed, purpose...)
	return rand.New(rand.NewPCG(derived, Derive(derived)))
}
