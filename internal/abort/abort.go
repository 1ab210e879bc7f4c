// Package abort ends a run from deep inside a scheduler's or policy's own code.
package abort

// Signal is the panic that does so. Whoever runs that code recovers it, and fails the run with Err.
type Signal struct{ Err error }

// Error makes the cause readable where nobody recovers it, as in a run that is stepped.
func (s Signal) Error() string { return s.Err.Error() }
