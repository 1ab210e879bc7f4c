// Package abort ends a run from deep inside a scheduler's or policy's own code.
package abort

// Signal is the panic that does so. Whoever runs that code recovers it, and fails the run with Err.
type Signal struct{ Err error }
