package fetch

import (
	"archive/tar"
	"crypto"
	"testing"

	kit "evidence/internal/testkit"
)

// npm unpacks no link, so the file is what its users get.
func TestALinkDoesNotHideAFileOfTheSameName(t *testing.T) {
	file := plainFile("package/a", "text")
	symlink := link(tar.TypeSymlink, "package/a", "b")
	for _, test := range []struct {
		name    string
		members []member
	}{
		{"a symlink after the file", []member{file, symlink}},
		{"a hard link after the file", []member{file, link(tar.TypeLink, "package/a", "b")}},
		{"a FIFO after the file", []member{file, link(tar.TypeFifo, "package/a", "")}},
		{"a symlink before the file", []member{symlink, file}},
	} {
		t.Run(test.name, func(t *testing.T) {
			packed := gzippedTar(t, test.members...)
			files, err := readPacked(t, packed, integrityOf("sha512", crypto.SHA512, packed), "a")
			kit.Check(t, err)
			kit.Equal(t, files, kit.Files{"a": "text"})
		})
	}
}
