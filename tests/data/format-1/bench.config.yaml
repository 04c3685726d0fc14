version: 1
suite: suite.yaml
model: profile.yaml
strategy: react,prompt,json,structured,native,native-strict,code,intent
max_turns: 5
seed: 7
doctor: false
cache_dir: cache
