package form

import (
	"encoding/base64"
	"errors"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// uploadName is the value that readParts adds for the name of an uploaded file.
const uploadName = "upload-name"

// readParts returns a request's values, of which an upload is one. The standard
// reader stops at 1,000 parts, and each ticked resource is a part.
func readParts(r *http.Request) (url.Values, error) {
	parts, err := r.MultipartReader()
	if errors.Is(err, http.ErrNotMultipart) {
		err = r.ParseForm()
		return r.PostForm, err
	}
	values := url.Values{}
	for err == nil {
		var part *multipart.Part
		if part, err = parts.NextPart(); err == nil {
			var contents []byte
			contents, err = io.ReadAll(part)
			values.Add(part.FormName(), string(contents))
			if part.FileName() != "" {
				values.Set(uploadName, part.FileName())
			}
		}
	}
	if errors.Is(err, io.EOF) {
		_, err = io.Copy(io.Discard, r.Body) // only then does the server notice that a tab has closed
	}
	return values, err
}

// read takes the entries from a submitted form, and carries out the button that was pressed.
func (s *Server) read(values url.Values) *entries {
	e := &entries{
		preset: s.presetNamed(values.Get("preset")), typed: map[string]string{}, beside: values.Get("beside"),
		refusal: values.Get("refusal"), tried: values.Get("tried"), shown: values.Get("shown"),
	}
	for name := range values {
		key, scheduler, isOwned := strings.Cut(name, "@")
		_, isOffered := s.declared(key)
		if isOffered && isOwned == isOfScheduler(key) && (!isOwned || slices.Contains(s.schedulers(), scheduler)) {
			e.typed[name] = values.Get(name)
		}
	}
	// The page's copy was read once before. If it has since been damaged, there is no file.
	kept, _ := base64.RawURLEncoding.DecodeString(values.Get("kept"))
	e.file, _ = s.readResources(values.Get("kept-name"), kept)
	e.file.tick(func(i int, _ string) bool { return values.Has(tickName(i)) })
	if name := values.Get(uploadName); name != "" {
		if file, err := s.readResources(name, []byte(values.Get("upload"))); err == nil {
			e.file, e.refusal = file, ""
		} else {
			e.refusal = withoutSweepAdvice(err.Error())
		}
	}
	switch button := values.Get("do"); button {
	case "all", "none":
		e.file.tick(func(int, string) bool { return button == "all" })
	case "swap":
		s.setUp(e).swap()
	case "ordinary":
		e.dropPresetSettings()
	}
	return e
}
