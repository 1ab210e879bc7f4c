package results

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/gridsweep/gridsweep/internal/disk"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/runner/results/transaction"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

const ownerFile = privateFolder + "/owner.json"

// owner is the sweep that a folder belongs to, from before it has a manifest.
type owner struct {
	Origin
	// Absolute recognises the sweep file after the folder alone has moved.
	Absolute string `json:"absolute"`
}

// Claim is a sweep's request for a result folder.
type Claim struct {
	// Shared lets other shared claims hold the folder too.
	Shared bool
	// TakeOver accepts a folder that another sweep has used.
	TakeOver bool

	dir   string
	owner owner
}

// NewClaim returns a sweep's claim on a folder, and touches nothing.
func NewClaim(dir string, s *sweep.Sweep) (*Claim, error) {
	description := s.Description
	description.File = "" // it depends on the working folder
	text, err := json.Marshal(description)
	if err != nil {
		return nil, err
	}
	digest := fmt.Sprintf("%016x", xxh3.Hash(text))
	origin := Origin{File: RelativeTo(dir, s.Origin), BuiltIn: !filepath.IsAbs(s.Origin), Digest: digest}
	return &Claim{dir: dir, owner: owner{origin, s.Origin}}, nil
}

// Origin identifies the sweep, as the folder's manifest will.
func (c *Claim) Origin() Origin { return c.owner.Origin }

// Check refuses a folder that holds anything but this sweep's results. The
// sweep file may have been edited, or moved, but not both.
func (c *Claim) Check() error {
	dir, o := c.dir, c.owner
	const advice = "choose another folder with --name or --out"
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return param.ErrorAt(dir, 0, "cannot hold results (%v); %s", errors.Unwrap(err), advice)
	}
	var version struct{ Format int }
	if disk.ReadJSON(filepath.Join(dir, ManifestFile), &version) == nil && version.Format > format {
		return param.ErrorAt(dir, 0, "holds results of format %d, from a later version; %s", version.Format, advice)
	}
	var last owner
	if disk.ReadJSON(filepath.Join(dir, ownerFile), &last) != nil {
		manifest, err := ReadManifest(dir)
		switch {
		case err == nil:
			last.Origin = manifest.Origin
		case len(entries) == 0 || len(entries) == 1 && entries[0].Name() == privateFolder:
			return nil
		default:
			return param.ErrorAt(dir, 0, "holds files that are not this sweep's results; %s", advice)
		}
	}
	if c.TakeOver || last.File == o.File || last.Absolute == o.Absolute || last.Digest == o.Digest {
		return nil
	}
	if !last.BuiltIn && !filepath.IsAbs(last.File) {
		last.File = filepath.Join(dir, last.File)
	}
	return param.ErrorAt(dir, 0, "holds the results of another sweep, %s; %s", last.File, advice)
}

// Take locks the folder and marks it as the sweep's.
func (c *Claim) Take() (unlock func(), err error) {
	if unlock, err = transaction.Lock(c.dir, c.Shared); err != nil {
		return nil, err
	}
	err = c.writeOwner()
	if err == nil && !c.Shared {
		err = transaction.Recover(c.dir)
	}
	if err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}

func (c *Claim) writeOwner() error {
	path := filepath.Join(c.dir, ownerFile)
	var last owner
	if disk.ReadJSON(path, &last) == nil && last == c.owner {
		return nil
	}
	if err := c.Check(); err != nil { // another process may have claimed it meanwhile
		return err
	}
	return disk.WriteJSON(path, c.owner)
}

// DisownIfEmpty undoes the claim on a folder in which nothing has been stored, and leaves the folder itself.
func DisownIfEmpty(dir string) error {
	outer, outerErr := os.ReadDir(dir)
	inner, innerErr := os.ReadDir(filepath.Join(dir, privateFolder))
	isStored := func(entry os.DirEntry) bool { // a lock may have markers, whose names begin with its own
		name := privateFolder + "/" + entry.Name()
		return name != ownerFile && !strings.HasPrefix(name, transaction.LockFile)
	}
	if err := errors.Join(outerErr, innerErr); err != nil || len(outer) > 1 || slices.ContainsFunc(inner, isStored) {
		return err
	}
	for _, entry := range inner {
		if err := os.Remove(filepath.Join(dir, privateFolder, entry.Name())); err != nil {
			return err
		}
	}
	return os.Remove(filepath.Join(dir, privateFolder))
}
