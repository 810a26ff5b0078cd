krene_add_test(training
    SOURCES checkpoints_test.cpp network_test.cpp objective_test.cpp rollout_test.cpp toy.cpp trainer_test.cpp
    LIBRARIES krene::autodiff
    LABELS kernels)
