package form

import (
	"encoding/base64"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/model/param"
)

// The parameters that the form treats specially.
const (
	seedKey       = "seed"
	schedulerName = "scheduler.name"
	platformKind  = "platform.kind"
	platformFile  = "platform.file"
	platformOnly  = "platform.only"
)

// entries are what is in the form. Each request carries them all, the resource
// file included, so the server keeps none.
type entries struct {
	preset *preset
	// typed has the text of each field by its key, even of those that do not apply now.
	typed map[string]string
	resourceFile
	// beside is what the run is compared with: a switch to flip, another scheduler, or "".
	beside string
	// problems holds messages by the key of their field; "" is for the whole form.
	problems map[string]string
	// unused says, by key, why a field has no effect.
	unused map[string]string
}

// offered returns the declarations that get a field. It leaves out those that
// name a file, but for the resource file, and the choices that would need one.
func offered(catalog *param.Catalog) []param.Param {
	params := []param.Param{
		{Key: seedKey, Type: param.Int, Default: int64(1), Min: param.Bound(0), Help: "Seed of all random draws."},
	}
	needFiles := []string{
		platformOnly, "platform.first", "platform.ignore", "platform.add_nodes", "platform.remove_nodes",
	}
	var unreachable []param.Condition
	for _, p := range catalog.Params {
		switch namesFile := p.Type == param.Path || p.Type == param.Paths; {
		case namesFile && p.Key != platformFile:
			if p.Required && p.When != nil {
				unreachable = append(unreachable, *p.When)
			}
		case !p.IsWildcard() && !slices.Contains(needFiles, p.Key):
			params = append(params, p)
		}
	}
	for i, p := range params {
		params[i].Choices = slices.DeleteFunc(slices.Clone(p.Choices), func(choice string) bool {
			return slices.ContainsFunc(unreachable, func(c param.Condition) bool {
				return c.Key == p.Key && slices.Contains(c.Values, choice)
			})
		})
	}
	return params
}

// applying returns the declarations whose conditions the entries meet.
func (e *entries) applying(params []param.Param) (applying []param.Param) {
	chosen := map[string]string{}
	for _, p := range params {
		if p.When == nil || slices.Contains(p.When.Values, chosen[p.When.Key]) {
			applying = append(applying, p)
			chosen[p.Key] = e.text(p)
		}
	}
	return applying
}

// text returns what was typed for a parameter, or else its default.
func (e *entries) text(p param.Param) string {
	if text := e.typed[p.Key]; text != "" || p.Default == nil {
		return text
	}
	return param.Format(p.Default)
}

// read takes the entries from a submitted form.
func (s *server) read(r *http.Request) *entries {
	e := &entries{
		preset: s.preset(r.PostFormValue("preset")), beside: r.PostFormValue("beside"),
		typed: map[string]string{}, problems: map[string]string{}, unused: map[string]string{},
	}
	for _, p := range s.params {
		e.typed[p.Key] = strings.TrimSpace(r.PostFormValue(p.Key))
	}
	upload, header, err := r.FormFile("upload")
	if err == nil {
		defer upload.Close()
		contents, _ := io.ReadAll(upload) // it is in memory
		e.useFile(header.Filename, contents, nil)
		return e
	}
	// A copy that does not decode is reported as a file with no resources.
	contents, _ := base64.StdEncoding.DecodeString(r.PostFormValue("kept"))
	e.useFile(r.PostFormValue("kept-name"), contents, append([]string{}, r.PostForm[platformOnly]...))
	return e
}

// blame files an error under its field, or under the whole form.
func (e *entries) blame(err error, applying []param.Param) {
	if fault, ok := errors.AsType[*param.InputError](err); ok {
		switch {
		case slices.ContainsFunc(applying, func(p param.Param) bool { return p.Key == fault.Key }):
			e.problems[fault.Key] = fault.Cause
			return
		case fault.Key == platformOnly:
			e.problems[platformFile] = fault.Cause
			return
		case fault.File == sweepName: // a line of a file that the user has not seen
			err = &param.InputError{Key: fault.Key, Cause: fault.Cause}
		}
	}
	e.problems[""] = err.Error()
}
