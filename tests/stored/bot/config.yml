recipe: default.v1
assistant_id: stored
language: en
pipeline:
- name: rasa_joint_slu.JointTagger
- name: rasa_joint_slu.ContextualDomainClassifier
  domain_slot: domain
- name: EntitySynonymMapper
policies:
- name: RulePolicy
