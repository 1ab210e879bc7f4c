//go:build echarts

package page

import _ "embed"

// "npm run embed" puts these files here.
var (
	//go:embed echarts/echarts.min.js
	echartsJS []byte
	//go:embed echarts/LICENSES.txt
	echartsLicences []byte
)

// echarts gives a page its own copy, so that its folder works anywhere. A page
// opened from disk may not check a script's integrity.
func echarts() (script, []File) {
	const path, licences = Scripts + "/echarts.min.js", Scripts + "/echarts-licences.txt"
	return script{Address: path, Licences: licences, source: "'self' file:"},
		[]File{{path, echartsJS}, {licences, echartsLicences}}
}
