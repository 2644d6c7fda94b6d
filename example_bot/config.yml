recipe: default.v1
assistant_id: example_bot
language: en

pipeline:
- name: rasa_joint_slu.JointTagger
- name: rasa_joint_slu.ContextualDomainClassifier
  domain_slot: domain
- name: EntitySynonymMapper
- name: FallbackClassifier
  threshold: 0.5

policies:
- name: RulePolicy
