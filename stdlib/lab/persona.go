package lab

// String gives the persona's name.
func (p Persona) String() string { return p.Name }
