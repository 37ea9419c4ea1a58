package nn

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/silicus-lab/silicus/stdlib/work"
)

// A regression is the weighted cross-entropy summed over the decisions, plus half the squared
// distance of the coefficients from a prior. With a prior of zero that is scikit-learn's
// LogisticRegression at C = 1. The intercept is the last coefficient.
type regression struct {
	data         *Data
	classWeights [2]float64
	prior        []float64
}

const (
	interceptPenalty = 1e-6 // keeps the intercept finite when everybody chose alike
	newtonSteps      = 200  // about 7 are usual
	converged        = 1e-9 // the gain that a further step would promise, relative to the loss
)

var errNotConverged = errors.New("logistic regression did not converge; scale down very large inputs")

// regress minimises the regression by Newton's method. The present weights are the prior, so that
// training on more data moves away from the earlier fit only as far as the new data asks.
func (n *Network) regress(ctx context.Context, data *Data, classWeights [2]float64) ([]float32, error) {
	size := len(n.weights)
	r := regression{data, classWeights, convert[float64](n.weights)}
	beta, trial := slices.Clone(r.prior), make([]float64, size)
	gradient, step := make([]float64, size), mat.NewVecDense(size, nil)
	hessian := mat.NewSymDense(size, nil)
	var cholesky mat.Cholesky

	best, promised, length := math.Inf(1), 0.0, 0.0
	for i := range newtonSteps {
		work.Report(ctx, i, max(i+1, 8))
		floats.AddScaledTo(trial, beta, -length, step.RawVector().Data)
		loss, err := r.evaluate(ctx, trial, gradient, hessian)
		if err != nil {
			return nil, err
		}
		if loss > best-1e-4*length*promised { // overshot
			length /= 4
			continue
		}
		copy(beta, trial)
		if !cholesky.Factorize(hessian) {
			break
		}
		// It only warns of a high condition number, and the next loss judges the step anyway.
		_ = cholesky.SolveVecTo(step, mat.NewVecDense(size, gradient))
		best, promised, length = loss, floats.Dot(gradient, step.RawVector().Data), 1
		if promised < converged*(1+loss) {
			floats.Sub(beta, step.RawVector().Data)
			work.Report(ctx, 1, 1)
			return convert[float32](beta), nil
		}
	}
	return nil, errNotConverged
}

// evaluate returns the loss at beta, and sets its derivatives.
func (r *regression) evaluate(ctx context.Context, beta, gradient []float64, hessian *mat.SymDense) (float64, error) {
	size, loss := len(beta), 0.0
	hessian.Zero()
	for j := range beta {
		penalty, distance := 1.0, beta[j]-r.prior[j]
		if j == size-1 {
			penalty = interceptPenalty
		}
		loss += penalty * distance * distance / 2
		gradient[j] = penalty * distance
		hessian.SetSym(j, j, penalty)
	}

	// Most inputs of a decision are zero, so only the others are multiplied.
	type term struct {
		j int
		x float64
	}
	terms, upper := make([]term, size), hessian.RawSymmetric().Data
	for i := range r.data.decisions {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		n := 0
		for j, x := range r.data.row(i) {
			terms[n] = term{j, float64(x)}
			if x != 0 {
				n++
			}
		}
		terms[n] = term{size - 1, 1}
		terms, z := terms[:n+1], 0.0
		for _, t := range terms {
			z += beta[t.j] * t.x
		}
		y, weight, p := float64(r.data.Y[i]), r.classWeights[r.data.Y[i]], sigmoid(z)
		loss += weight * (max(z, 0) - y*z - math.Log(max(p, 1-p)))
		for k, t := range terms {
			gradient[t.j] += weight * (p - y) * t.x
			row, curvature := upper[t.j*size:][:size], weight*p*(1-p)*t.x
			for _, u := range terms[k:] {
				row[u.j] += curvature * u.x
			}
		}
	}
	return loss, nil
}

func convert[To, From float32 | float64](from []From) []To {
	to := make([]To, len(from))
	for i, x := range from {
		to[i] = To(x)
	}
	return to
}
