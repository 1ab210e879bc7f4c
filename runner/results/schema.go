package results

import "github.com/gridsweep/gridsweep/model/param"

var runIDField = Field{"run_id", param.String}
