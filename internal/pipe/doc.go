// Package pipe reads the replies of another process that works in lock step with this one.
package pipe
