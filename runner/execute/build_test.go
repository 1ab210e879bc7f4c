package execute

import (
	"strings"
	"testing"
)

func TestBuildIDFollowsTheLinkersOrElseTheContents(t *testing.T) {
	id := func(executable string) string {
		id, err := buildID(strings.NewReader(executable))
		if err != nil {
			t.Fatal(err)
		}
		return id
	}
	hash, body := strings.Repeat("a", 20), strings.Repeat("code", 20000)
	for _, marker := range []string{"\x04\x00\x00\x00Go\x00\x00", "\xff Go build ID: \""} {
		head := marker + strings.Repeat(hash+"/", 3)
		plain := id(head + hash + body)
		if plain != id(head+hash+body+"signature") || plain == id(head+strings.ToUpper(hash)+body) {
			t.Errorf("%q: the linker's ID does not decide", marker)
		}
		if id(marker+"redacted"+body+"1") == id(marker+"redacted"+body+"2") {
			t.Errorf("%q: two programs with a fixed ID look alike", marker)
		}
	}
}
