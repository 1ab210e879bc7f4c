// Package data holds the platforms, published values and accepted baselines of
// the built-in sweeps.
package data

import "embed"

// Files is this folder.
//
//go:embed *
var Files embed.FS
