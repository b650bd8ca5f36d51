openapi: 3.1.0
info: {title: Parrot, version: "1"}
servers:
  - url: https://parrot.example/v1
paths:
  /say:
    post:
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/SayRequest"}
      responses:
        "200":
          description: The reply, word by word.
          content:
            text/event-stream:
              schema: {$ref: "#/components/schemas/SayEvent"}
components:
  schemas:
    SayRequest:
      type: object
      required: [bird, prompt]
      properties:
        bird: {type: string}
        prompt: {type: string}
        volume: {enum: [quiet, loud]}
    SayEvent:
      oneOf:
        - $ref: "#/components/schemas/Word"
        - $ref: "#/components/schemas/Squawk"
        - $ref: "#/components/schemas/Done"
    Word:
      type: object
      required: [type, text]
      properties:
        type: {const: word}
        text: {type: string}
    Squawk:
      type: object
      required: [type]
      properties:
        type: {const: squawk}
    Done:
      type: object
      required: [type, reason]
      properties:
        type: {const: done}
        reason: {enum: [finished, distracted]}
