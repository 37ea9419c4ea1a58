package nn

import (
	"cmp"
	"fmt"
)

// A Kind is a family of predictors.
type Kind uint8

// The kinds of predictor.
const (
	LSTM Kind = iota
	Transformer
	Logistic
)

func (k Kind) String() string {
	switch k {
	case LSTM:
		return "LSTM"
	case Transformer:
		return "transformer"
	case Logistic:
		return "logistic regression"
	}
	return fmt.Sprintf("kind %d", uint8(k))
}

// The largest sizes that are accepted.
const (
	MaxInputs         = 4096
	MaxLogisticInputs = 1024
	MaxHidden         = 1024
	MaxLayers         = 8
	MaxHeads          = 16
	MaxWidth          = 4096
	MaxParameters     = 10_000_000
	MaxRounds         = 500 // in one game
	MaxEpochs         = 100_000
	MaxBatch          = 65_536
)

// A Config is the shape of a predictor. Zero values mean the paper's.
type Config struct {
	Kind   Kind
	Hidden int // width of the state; 64
	Layers int // LSTM or encoder layers; 2
	Heads  int // a transformer's attention heads, each Hidden/Heads wide, rounded up; 4
	Width  int // a transformer's feed-forward width; 256
}

// WithDefaults fills in the zero values, and clears what the kind does not use.
func (c Config) WithDefaults() Config {
	full := Config{Kind: c.Kind}
	if c.Kind != Logistic {
		full.Hidden, full.Layers = cmp.Or(c.Hidden, 64), cmp.Or(c.Layers, 2)
	}
	if c.Kind == Transformer {
		full.Heads, full.Width = cmp.Or(c.Heads, 4), cmp.Or(c.Width, 256)
	}
	return full
}

// Check reports a size that is out of range.
func (c Config) Check() error {
	if c.Kind > Logistic {
		return fmt.Errorf("there is no predictor of %v", c.Kind)
	}
	return cmp.Or(
		inRange("the hidden size", cmp.Or(c.Hidden, 1), MaxHidden),
		inRange("the number of layers", cmp.Or(c.Layers, 1), MaxLayers),
		inRange("the number of heads", cmp.Or(c.Heads, 1), MaxHeads),
		inRange("the feed-forward width", cmp.Or(c.Width, 1), MaxWidth),
	)
}

func inRange(what string, n, most int) error {
	if n < 1 || n > most {
		return fmt.Errorf("%s must be from 1 to %d, not %d", what, most, n)
	}
	return nil
}
