package read

import "evidence/internal/read/python"

func init() { formats = append(formats, &format{python.Endings, python.New}) }
