package read

import (
	"evidence/internal/read/golang"
	"evidence/internal/read/proto"
)

func init() {
	formats = append(formats, &format{[]string{".proto"}, proto.New}, &format{[]string{".go"}, golang.New})
}
