package machine

import (
	"slices"
	"weak"
)

// A signal is a bool of which each cell's interpreter has a copy, for that is the quickest thing it can read.
type signal struct {
	value   bool
	copies  []weak.Pointer[bool]
	pruneAt int
}

// Subscribe keeps two variables up to date for as long as they exist. One asks lowered code to call
// Poll, and the other to use maps through Locked. Either may be nil.
func (m *Machine) Subscribe(alarm, shared *bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.alarm.add(alarm)
	m.shared.add(shared)
}

func (s *signal) add(variable *bool) {
	if variable == nil {
		return
	}
	if len(s.copies) >= s.pruneAt {
		s.copies = slices.DeleteFunc(s.copies, func(p weak.Pointer[bool]) bool { return p.Value() == nil })
		s.pruneAt = 2*len(s.copies) + 16
	}
	*variable = s.value
	s.copies = append(s.copies, weak.Make(variable))
}

// set races with the readers on purpose: yaegi has no atomic load, and a byte may be read a moment late.
//
//go:norace
func (s *signal) set(value bool) {
	if s.value == value {
		return
	}
	s.value = value
	for _, p := range s.copies {
		if variable := p.Value(); variable != nil {
			*variable = value
		}
	}
}
