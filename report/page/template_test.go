package page

import "testing"

func TestBackticksInUsersTextMarkNothing(t *testing.T) {
	got := words(Code("a`b") + ": " + Verbatim("`<c>`"))
	if want := "<code>a`b</code>: `&lt;c&gt;`"; string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
