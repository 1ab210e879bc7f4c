//go:build !echarts

package page

// echarts links to the pinned release. A page keeps its SVG if that does not load.
func echarts() (script, []File) {
	return script{Address: echartsAddress, Integrity: echartsIntegrity, source: echartsAddress}, nil
}
