package sweep

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"

	"github.com/gridsweep/gridsweep/model/param"
)

// addIncluded makes inputs of the files that another includes, so that they are hashed and verified as it is.
func (f *files) addIncluded(s source, file *param.File, p *param.Param) error {
	if file.Included != nil {
		return nil
	}
	file.Included = map[string]*param.File{}
	return p.Includes(file, func(name string) (*param.File, error) {
		target := s.resolve(filepath.FromSlash(name))
		if _, err := f.stat(target); err != nil || !filepath.IsLocal(name) {
			return nil, fs.ErrNotExist
		}
		if !s.packed && !isWithin(filepath.Dir(f.address(s)), f.address(target)) {
			return nil, errors.New("it is a link that leads out of the folder; copy the file there instead")
		}
		included, err := f.input(target, path.Join(path.Dir(file.Name), name))
		if err == nil {
			file.Included[name] = included
		}
		return included, err
	})
}

// isWithin follows symbolic links.
func isWithin(folder, file string) bool {
	folder, folderErr := filepath.EvalSymlinks(folder)
	file, fileErr := filepath.EvalSymlinks(file)
	relative, err := filepath.Rel(folder, file)
	return errors.Join(folderErr, fileErr, err) == nil && filepath.IsLocal(relative)
}
