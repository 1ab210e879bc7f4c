package collect

import (
	"context"
	"os/user"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/model/param"
)

var currentUser = user.Current

// checkAccess finds what PrivateData hides from this user. Slurm leaves that out without a word.
func (c *collector) checkAccess(ctx context.Context) error {
	// The database has a PrivateData of its own, which is the one that sacct and sacctmgr obey.
	settings := c.settings
	output, err := askDatabase(ctx, "config")
	if _, ofDatabase, found := strings.Cut(output, "SlurmDBD configuration"); err == nil && found {
		settings = parseSettings(ofDatabase)
	}
	c.hidden = map[string]bool{}
	words := strings.ToLower(settings.get("PrivateData"))
	if words != "" && words != "none" && !seesEverything(ctx, settings) {
		for word := range strings.SplitSeq(words, ",") {
			c.hidden[strings.TrimSpace(word)] = true
		}
	}
	if ctx.Err() == nil && c.hidden["jobs"] {
		return param.ErrorAt("sacct", 0, "PrivateData=jobs hides other users' jobs from you, and a twin of your "+
			"jobs alone would be wrong; ask someone whose AdminLevel is Operator or higher to run this, "+
			"with --disguise if need be")
	}
	return ctx.Err()
}

func seesEverything(ctx context.Context, settings record) bool {
	me, err := currentUser()
	if err != nil {
		return false
	}
	if me.Uid == "0" || strings.HasSuffix(settings.get("SlurmUser"), "("+me.Uid+")") {
		return true
	}
	output, _ := askDatabase(ctx, "user", "name="+me.Username, "format=AdminLevel") // a failure shows no level
	return slices.ContainsFunc(strings.Fields(output), func(level string) bool {
		return level == "Operator" || level == "Administrator"
	})
}
