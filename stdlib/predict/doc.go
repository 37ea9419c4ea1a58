// Package predict learns from some players of the hotel game to predict the choices of others.
//
// A [Network] is a recipe, and [Train] turns it into a [Predictor], which gives
// [Predictor.Predictions]. [Accuracy], [Score] and [Calibration] summarise them.
// [FirstGames] and [HoldOut] choose the sample.
//
// A [Sweep] runs the analyses that take many fits: [Sweep.Crossval], [Sweep.Curve] and [Sweep.Shapley].
// Each fit is a job of plain data, which the sweep looks up in the store, runs itself, or sends to a [Worker].
//
// Everywhere a player is a source and an id, and one who is in both the training and the test data is an error.
package predict
