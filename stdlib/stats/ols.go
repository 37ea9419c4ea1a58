package stats

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// A Fit is a least-squares regression with a constant.
type Fit struct {
	N  int
	R2 float64

	// The regressors are standardised, which keeps the normal equations well conditioned.
	means, scales []float64
	coefficients  *mat.VecDense
	covariance    mat.Dense
	df            float64
	rounding      float64 // a difference in y this small is the arithmetic's own
}

// OLS regresses y on a constant and the columns xs. The covariance is the sandwich
//
//	G/(G-1) (n-1)/(n-k) (X'X)⁻¹ (Σ_g X_g'e_g e_g'X_g) (X'X)⁻¹
//
// over the G clusters, with G-1 degrees of freedom. When each value has its own cluster
// that is HC1 (MacKinnon and White 1985), with n-k. Both are as in Stata.
func OLS(y Sample, xs ...[]float64) (*Fit, error) {
	n, k := len(y.Values), len(xs)+1
	if n <= k {
		return nil, fmt.Errorf("%d complete rows are too few to fit %d coefficients", n, k)
	}
	fit := &Fit{N: n, coefficients: &mat.VecDense{}, rounding: 1e-13 * floats.Norm(y.Values, math.Inf(1))}
	design := mat.NewDense(n, k, slices.Repeat([]float64{1}, n*k))
	for j, x := range xs {
		if slices.Min(x) == slices.Max(x) {
			return nil, errors.New("a regressor has the same value in every row, so it has no slope")
		}
		mean, sd := stat.MeanStdDev(x, nil)
		fit.means, fit.scales = append(fit.means, mean), append(fit.scales, sd)
		for i, v := range x {
			design.Set(i, j+1, (v-mean)/sd)
		}
	}
	var gram, bread mat.Dense
	gram.Mul(design.T(), design)
	if err := bread.Inverse(&gram); err != nil || mat.Cond(&gram, 1) > 1e12 {
		return nil, errors.New("the regressors are collinear; leave one out")
	}
	var moments, fitted mat.VecDense
	moments.MulVec(design.T(), mat.NewVecDense(n, y.Values))
	fit.coefficients.MulVec(&bread, &moments)
	fitted.MulVec(design, fit.coefficients)
	fit.R2 = stat.RSquaredFrom(fitted.RawVector().Data, y.Values, nil)

	var scores []float64
	for j := range k {
		scores = append(scores, clusterSums(y.Clusters, func(i int) float64 { return design.At(i, j) * (y.Values[i] - fitted.AtVec(i)) })...)
	}
	g := len(scores) / k
	var influence mat.Dense
	influence.Mul(&bread, mat.NewDense(k, g, scores))
	fit.covariance.Mul(&influence, influence.T())
	correction := math.NaN()
	if g > 1 {
		correction = float64(g) / float64(g-1) * float64(n-1) / float64(n-k)
	}
	fit.covariance.Scale(correction, &fit.covariance)
	if fit.df = float64(g - 1); g == n {
		fit.df = float64(n - k)
	}
	return fit, nil
}

func (f *Fit) combination(weights []float64) Estimate {
	w := mat.NewVecDense(len(weights), weights)
	e := Estimate{floats.Dot(weights, f.coefficients.RawVector().Data), math.Sqrt(max(mat.Inner(w, &f.covariance, w), 0)), f.df}
	// In an exact fit, rounding divided by rounding would pass for a significant result.
	if noise := f.rounding * floats.Norm(weights, 1); e.SE < noise {
		if e.SE = 0; math.Abs(e.Value) < noise {
			e.Value = 0
		}
	}
	return e
}

// At returns the fitted value at the given values of the regressors.
func (f *Fit) At(x ...float64) Estimate {
	weights := []float64{1}
	for j, v := range x {
		weights = append(weights, (v-f.means[j])/f.scales[j])
	}
	return f.combination(weights)
}

// Constant returns the intercept.
func (f *Fit) Constant() Estimate { return f.At(make([]float64, len(f.means))...) }

// Slope returns the coefficient of regressor j, from 0.
func (f *Fit) Slope(j int) Estimate {
	weights := make([]float64, len(f.means)+1)
	weights[j+1] = 1 / f.scales[j]
	return f.combination(weights)
}
