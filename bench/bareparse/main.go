// Command bareparse parses one YAML file into nodes, as the benchmarks' yardstick.
package main

import (
	"log"
	"os"

	"go.yaml.in/yaml/v4"
)

func main() {
	data, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	if err := yaml.Unmarshal(data, new(yaml.Node)); err != nil {
		log.Fatal(err)
	}
}
