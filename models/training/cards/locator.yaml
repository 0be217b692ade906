# One class, "index", with two keypoints: the rank glyph and the suit glyph.
nc: 1
kpt_shape: [2, 2]
kpt_oks_sigmas: [0.18, 0.18]
reg_max: 1
activation: torch.nn.ReLU()

backbone:
  - [-1, 1, Conv, [16, 3, 2]]
  - [-1, 1, Conv, [32, 3, 2]]
  - [-1, 1, Bottleneck, [32]]
  - [-1, 1, Conv, [64, 3, 2]]
  - [-1, 3, Bottleneck, [64]]

head:
  - [[4], 1, Pose, [nc, kpt_shape]]
