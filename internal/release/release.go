// Package release names this build of Silicus.
package release

// Version is replaced when a release is built.
var Version = "0.1.0"
