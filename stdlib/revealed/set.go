package revealed

import "math/bits"

// A set holds rounds numbered below [MaxExactRounds].
type set [MaxExactRounds / 64]uint64

func (s set) with(i int) set {
	s[i/64] |= 1 << (i % 64)
	return s
}

func (s set) without(i int) set { return s.minus(set{}.with(i)) }

func (s set) has(i int) bool { return s[i/64]>>(i%64)&1 != 0 }

func (s set) and(t set) set { return set{s[0] & t[0], s[1] & t[1], s[2] & t[2], s[3] & t[3]} }

func (s set) or(t set) set { return set{s[0] | t[0], s[1] | t[1], s[2] | t[2], s[3] | t[3]} }

func (s set) minus(t set) set { return set{s[0] &^ t[0], s[1] &^ t[1], s[2] &^ t[2], s[3] &^ t[3]} }

func (s set) empty() bool { return s[0]|s[1]|s[2]|s[3] == 0 }

func (s set) size() int {
	return bits.OnesCount64(s[0]) + bits.OnesCount64(s[1]) + bits.OnesCount64(s[2]) + bits.OnesCount64(s[3])
}

// first returns the least member, or -1.
func (s set) first() int {
	for i := range s.all {
		return i
	}
	return -1
}

func (s set) all(yield func(int) bool) {
	for at, word := range s {
		for ; word != 0; word &= word - 1 {
			if !yield(64*at + bits.TrailingZeros64(word)) {
				return
			}
		}
	}
}
