package page

// Name is the file that holds a page, and Downloads the folder beside it that
// holds everything else.
const (
	Name      = "index.html"
	Downloads = "figures"
)

// File is one rendered file. Its Path is relative, with forward slashes.
type File struct {
	Path string
	Data []byte
}

// Render returns a page's downloads and, last, the page.
func Render(p *Page) ([]File, error) { return nil, nil }

// Write renders a page into a folder, which it creates if need be, and removes
// the downloads of the page that it replaces. It returns the page's path.
func Write(folder string, p *Page) (string, error) { return "", nil }

// WriteFront writes the front page into a folder, and returns its path.
func WriteFront(folder string, f *Front) (string, error) { return "", nil }
