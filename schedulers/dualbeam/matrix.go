package dualbeam

import "math"

// These few routines are written out because the linear algebra libraries pick
// their order of addition by processor, which would change schedules.

func dot(a, b []float64) float64 {
	var s0, s1, s2, s3 float64
	b = b[:len(a)]
	i := 0
	for ; i+4 <= len(a); i += 4 {
		x, y := (*[4]float64)(a[i:i+4]), (*[4]float64)(b[i:i+4])
		s0 += float64(x[0] * y[0])
		s1 += float64(x[1] * y[1])
		s2 += float64(x[2] * y[2])
		s3 += float64(x[3] * y[3])
	}
	for ; i < len(a); i++ {
		s0 += float64(a[i] * b[i])
	}
	return (s0 + s1) + (s2 + s3)
}

func sum(x []float64) (total float64) {
	for _, v := range x {
		total += v
	}
	return total
}

func scale(x []float64, factor float64) {
	for i := range x {
		x[i] *= factor
	}
}

// addScaled adds factor times x to y.
func addScaled(y []float64, factor float64, x []float64) {
	x = x[:len(y)]
	for i := range y {
		y[i] += float64(factor * x[i])
	}
}

// matrix is a square matrix, row by row.
type matrix [][]float64

func newMatrix(size int) matrix {
	cells, rows := make([]float64, size*size), make(matrix, size)
	for i := range rows {
		rows[i] = cells[i*size : (i+1)*size]
	}
	return rows
}

// addRow adds factor times a row of a symmetric matrix to y, from its lower triangle.
func (a matrix) addRow(y []float64, factor float64, row int) {
	addScaled(y[:row], factor, a[row])
	for i := row; i < len(a); i++ {
		y[i] += float64(factor * a[i][row])
	}
}

// factorise replaces the lower triangle of a positive definite matrix with its
// Cholesky factor.
func (a matrix) factorise() {
	for i, row := range a {
		for j := range i {
			row[j] = (row[j] - dot(row[:j], a[j])) / a[j][j]
		}
		row[i] = math.Sqrt(row[i] - dot(row[:i], row))
	}
}

// solve multiplies x by the inverse of a factorised matrix.
func (a matrix) solve(x []float64) {
	for i, row := range a {
		x[i] = (x[i] - dot(row[:i], x)) / row[i]
	}
	for i := len(a) - 1; i >= 0; i-- {
		x[i] /= a[i][i]
		addScaled(x[:i], -x[i], a[i])
	}
}
