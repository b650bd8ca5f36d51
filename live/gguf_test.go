//go:build live

package live

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
)

// tinyModel makes a model file that recites chains of phrases. Its one block adds nothing, and each
// token's embedding is one-hot, so its output matrix is a table of next tokens. The last phrase of a
// prompt thus picks what follows. A chain ends the reply, unless its last phrase has come before.
func tinyModel(chains ...[]string) []byte {
	const unknown, control, userDefined, byteToken = 2, 3, 4, 6
	const endToken = 2
	tokens := []string{"<unk>", "<s>", "</s>"}
	kinds := []int32{unknown, control, control}
	for b := range 256 {
		tokens = append(tokens, fmt.Sprintf("<0x%02X>", b))
		kinds = append(kinds, byteToken)
	}

	next := map[int]int{}
	for _, chain := range chains {
		previous := -1
		for _, phrase := range chain {
			if !slices.Contains(tokens, phrase) {
				tokens = append(tokens, phrase)
				kinds = append(kinds, userDefined)
			}
			next[previous] = slices.Index(tokens, phrase)
			previous = next[previous]
		}
	}

	const width, heads, hidden = 320, 5, 32
	embedding := make([]float32, len(tokens)*width)
	output := make([]float32, len(tokens)*width)
	for token := range tokens {
		following, isInChain := next[token]
		if !isInChain {
			following = endToken
		}
		embedding[token*width+token] = 1
		output[following*width+token] = 10
	}

	var f ggufFile
	f.set("general.architecture", "llama")
	f.set("general.file_type", uint32(0))
	f.set("llama.block_count", uint32(1))
	f.set("llama.context_length", uint32(2048))
	f.set("llama.embedding_length", uint32(width))
	f.set("llama.feed_forward_length", uint32(hidden))
	f.set("llama.attention.head_count", uint32(heads))
	f.set("llama.attention.head_count_kv", uint32(heads))
	f.set("llama.attention.layer_norm_rms_epsilon", float32(1e-6))
	f.set("tokenizer.ggml.model", "llama")
	f.set("tokenizer.ggml.tokens", tokens)
	f.set("tokenizer.ggml.token_type", kinds)
	f.set("tokenizer.ggml.scores", make([]float32, len(tokens)))
	f.set("tokenizer.ggml.bos_token_id", uint32(1))
	f.set("tokenizer.ggml.eos_token_id", uint32(endToken))

	f.add("token_embd", embedding, width, len(tokens))
	f.add("output", output, width, len(tokens))
	for _, norm := range []string{"output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"} {
		f.add(norm, slices.Repeat([]float32{1}, width), width)
	}
	for _, name := range []string{"attn_q", "attn_k", "attn_v", "attn_output"} {
		f.add("blk.0."+name, make([]float32, width*width), width, width)
	}
	f.add("blk.0.ffn_gate", make([]float32, width*hidden), width, hidden)
	f.add("blk.0.ffn_up", make([]float32, width*hidden), width, hidden)
	f.add("blk.0.ffn_down", make([]float32, width*hidden), hidden, width)
	return f.bytes()
}

// ggufFile is a file in version 3 of the GGUF format, with tensors of float32.
type ggufFile struct {
	settings, tensors, data   bytes.Buffer
	settingCount, tensorCount uint64
}

// The format's numbers for the types of values.
const (
	ggufUint32  uint32 = 4
	ggufInt32   uint32 = 5
	ggufFloat32 uint32 = 6
	ggufString  uint32 = 8
	ggufArray   uint32 = 9

	ggufAlignment = 32
)

func put(out *bytes.Buffer, values ...any) {
	for _, value := range values {
		if text, isText := value.(string); isText {
			put(out, uint64(len(text)), []byte(text))
		} else if err := binary.Write(out, binary.LittleEndian, value); err != nil {
			panic(err)
		}
	}
}

func align(out *bytes.Buffer) { out.Write(make([]byte, -out.Len()&(ggufAlignment-1))) }

func (f *ggufFile) set(key string, value any) {
	f.settingCount++
	out := &f.settings
	switch value := value.(type) {
	case uint32:
		put(out, key, ggufUint32, value)
	case float32:
		put(out, key, ggufFloat32, value)
	case string:
		put(out, key, ggufString, value)
	case []int32:
		put(out, key, ggufArray, ggufInt32, uint64(len(value)), value)
	case []float32:
		put(out, key, ggufArray, ggufFloat32, uint64(len(value)), value)
	case []string:
		put(out, key, ggufArray, ggufString, uint64(len(value)))
		for _, text := range value {
			put(out, text)
		}
	}
}

func (f *ggufFile) add(name string, weights []float32, sizes ...int) {
	const float32Tensor = uint32(0)
	f.tensorCount++
	put(&f.tensors, name+".weight", uint32(len(sizes)))
	for _, size := range sizes {
		put(&f.tensors, uint64(size))
	}
	put(&f.tensors, float32Tensor, uint64(f.data.Len()))
	put(&f.data, weights)
	align(&f.data)
}

func (f *ggufFile) bytes() []byte {
	var out bytes.Buffer
	put(&out, []byte("GGUF"), uint32(3), f.tensorCount, f.settingCount, f.settings.Bytes(), f.tensors.Bytes())
	align(&out)
	return append(out.Bytes(), f.data.Bytes()...)
}
