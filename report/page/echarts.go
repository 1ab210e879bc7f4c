package page

// The ECharts release that package-lock.json pins. A test compares both with it.
const (
	echartsAddress   = "https://cdn.jsdelivr.net/npm/echarts@6.1.0/dist/echarts.min.js"
	echartsIntegrity = "sha256-tmslrrTfhOMxmdwhaUAU0zbSIsvZ3rDlp8FL1qoND9A="
)

// A script is how a page loads ECharts.
type script struct {
	Address, Integrity string
	// source admits it in a Content-Security-Policy.
	source string
}
