experiment-not-attempted = 还没有做实验。
experiment-teacher-decides = 这一项交由老师判定。

experiment-changed = 你把{ $knob }从 { $old } 改为 { $new }，其余保持不变。
experiment-unchanged = 所有设置都还是原值。请从下列设置中选一个修改，并在提交时保留新值：{ $knobs }。
experiment-several = 改动了不止一个设置（{ $knobs }），无法判断结果是哪一个造成的。请只改一个。
experiment-not-allowed = { $new } 超出了作业对{ $knob }的取值要求，请换一个值。
experiment-restored = 笔记本里{ $knob }仍是原值 { $old }，不过改成 { $new } 重新运行后，结果与你的记录相符。这一项交由老师判定；提交时保留 { $new } 即可自动得分。
experiment-set-back = 你把{ $knob }改成了 { $new }，后面的单元格又改回了 { $old }。这一项交由老师判定；保留 { $new } 即可自动得分。
experiment-unseen = `{ $knob }` 始终没有被赋值，看不出你是否改动过它。请先修复笔记本里的报错。
experiment-fixed-changed = 你还改动了{ $what }，而它在实验中必须保持不变。请改回去。
experiment-fixed-later = 后面的单元格改动了{ $what }并重新计算了结果。这是否属于你的实验，交由老师判定。
experiment-fixed-unclear = { $what }在实验中必须保持不变，而你的与讲义不同。这一项交由老师判定。

experiment-prediction-made = 已写下预测。预测对错不影响得分。
experiment-prediction-unfilled = 没有找到预测。请在实验记录里，或在该设置旁的注释里，写下你预计会发生什么。
experiment-prediction-unclear = 无法自动判断这段话是否说出了你预计的结果，交由老师判定。

experiment-unfilled = 还没有填写实验记录。请在“{ $label }”后写出旧值、新值和运行结果。
experiment-unlabelled = 你的实验记录没有写在对应的标签下，交由老师核对。
experiment-values-real = 记录的旧值 { $old } 和新值 { $new } 与实际运行一致。
experiment-values-wrong = 记录里写的是 { $stated }，而笔记本里{ $knob }实际是从 { $old } 改为 { $new }。
experiment-values-mixed = 记录里写有 { $stated }，而笔记本里{ $knob }实际是从 { $old } 改为 { $new }。这一项交由老师判定。
experiment-values-unclear = 笔记本里{ $knob }从 { $old } 改为 { $new }，但在记录里没能找全这两个值。这一项交由老师判定。

experiment-results-real = 记录里的数字与你的笔记本的运行结果相符。
experiment-results-told = 记录描述了改动后的结果。这项改动不影响任何必须引用的数字。
experiment-results-other-value = 记录里的数字是取 { $new } 时的真实结果，但笔记本里不是这个值。这一项交由老师判定。
experiment-results-follow = 记录与你的笔记本的运行结果相符。影响这些结果的那处错误不再重复扣分。
experiment-results-invented = 无论用旧值还是新值运行你的笔记本，都得不到这些数字：{ $numerals }。
experiment-results-mixed = 这些数字在你的笔记本的运行结果里找不到对应：{ $numerals }。
experiment-results-unchecked = 无法根据运行结果自动核对“{ $numerals }”。请写明指的是哪一项结果，以及它在改动前后的数值。
experiment-results-contradicted = 数字是真实的，但无法根据运行结果确认“{ $numerals }”。请核对每个数字是哪一项结果、哪个在改动之前，以及是升还是降。
experiment-results-none_moved = 你的改动使结果发生了变化，但记录里没有写出变化后的数字。请写出改动前后的数值；只有图或文字描述无法自动核对。
experiment-results-too_many = 记录里其他数字太多，无法自动分辨哪些是你的结果。
experiment-results-no-outcome = 在记录里没能找到改动之后发生了什么。这一项交由老师判定。
experiment-results-absent = 你的笔记本没有算出这些结果，无法核对记录。请先让代码正常运行。
experiment-results-inert = 这项改动本应使结果发生变化，但在你的笔记本里没有。请检查代码是否用到了这个设置。这一项交由老师判定。
experiment-results-differ = 记录与你的笔记本相符，但有一项结果不是这项改动应得的：{ $what }。

experiment-order-confirmed = 较早的版本里已有你的预测，而设置仍是原值，可以确认预测在先。
experiment-order-contradicted = 从较早的版本看，预测像是在改动之后才写下或改写的。这一项交由老师判定。
experiment-order-not-shown = 没有较早的版本能显示预测是否先于改动；仅凭最终的笔记本无法证明先后。
experiment-results-of-right-code = 记录里是正确代码应得的数字，但你的笔记本现在算不出它们。请先改正代码。
