$schema: https://json-schema.org/draft/2020-12/schema
title: signmine's settings
description: config/config.yaml explains each key and holds its default. A description here completes "must be …".
type: object
additionalProperties: false
properties:
  broadcasts: {type: string, minLength: 1, description: the path of a folder or a sample sheet}
  out: {type: string, minLength: 1, description: the path of a folder}
  language: {type: string, pattern: "^[^\\W\\d_]{2,}([-_][A-Za-z0-9]+)*$", description: a language code such as en or de}
  encoding: {type: [string, "null"], description: "the name of an encoding such as cp1250, or null"}
  subtitle_tier: {type: [string, "null"], minLength: 1, description: "the name of a tier in ELAN files, or null"}
  words: {type: [string, "null"], minLength: 1, description: "the path of a file with one word on each line, or null"}
  dictionary: {type: [string, "null"], minLength: 1, description: "the path of a folder of clips, or null"}
  vocabulary_size: {type: integer, minimum: 1, description: a whole number from 1 up}
  min_mentions: {type: integer, minimum: 2, description: a whole number from 2 up}
  preset:
    enum: [default, paper, paper-no-gate, paper-no-search]
    description: default, paper, paper-no-gate or paper-no-search
  signer: {enum: [hands, face], description: hands or face}
  region:
    type: [array, "null"]
    items: {type: number, minimum: 0, maximum: 1}
    minItems: 4
    maxItems: 4
    description: "[left, top, right, bottom] as shares of the picture from 0 to 1, or null"
  tracker: {enum: [default, holistic, forest], description: "default, holistic or forest"}
  forest_model: {type: [string, "null"], minLength: 1, description: "the path of a trained forest, or null"}
  cosegment: {type: boolean, description: true or false}
  bf16: {type: boolean, description: true or false}
  mouth:
    type: object
    additionalProperties: false
    description: a section with the keys tracker and search
    properties:
      tracker: {enum: [mesh, dbn], description: mesh or dbn}
      search: {enum: [gradient, newton, full], description: "gradient, newton or full"}
  lips_model: {type: [string, "null"], minLength: 1, description: "the path of a trained lip tracker, or null"}
  mouthing_model: {type: [string, "null"], minLength: 1, description: "the path of a trained classifier, or null"}
  batches:
    anyOf: [{type: integer, minimum: 1}, {const: per-word}]
    description: a whole number from 1 up, or per-word
  clips_per_word: {type: integer, minimum: 0, description: a whole number from 0 up}
  models: {type: [string, "null"], minLength: 1, description: "the path of a folder, or null"}
  holistic_python: {type: [string, "null"], minLength: 1, description: "the path of a Python program, or null"}
