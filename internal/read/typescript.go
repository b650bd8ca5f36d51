package read

import "evidence/internal/read/typescript"

func init() { formats = append(formats, &format{typescript.Endings, typescript.New}) }
